"""Print when a robot would respond to a recording, and what was signed. It needs no ROS.

python examples/watch_recording.py talk.mp4
"""

import sys

from sign_turntaking import Action, Decision, Pipeline, Settings, Translation, open_recording

pipeline = Pipeline(Settings(preset="patient"))
for event in pipeline.run(open_recording(sys.argv[1:])):
    if isinstance(event, Decision) and event.action == Action.REPAIR:
        print(f"{event.t:.1f} s: ask the person to repeat")
    elif isinstance(event, Translation) and event.final:
        verdict = "understood" if event.reading.understood else "not sure of"
        print(f"{event.t:.1f} s: {verdict} {event.reading.text!r}")
