"""A dialogue in which a function chooses each question from the answers so far.

`plan` here is a table. In its place you can call a language model, and give it the history and the
words of `sign-turntaking words`. Whatever it invents, the robot refuses options that it cannot
read, and the reason goes back to it. Start the robot first.
"""

from sign_turntaking import Outcome

MAX_QUESTIONS = 10
NEXT = {
    None: ("What do you need?", ["pain", "medicine"]),
    "pain": ("Where does it hurt?", ["head", "stomach", "back"]),
    "medicine": ("For whom?", ["adult", "child"]),
}


def plan(history):
    """The next prompt and its options, or None to end. `history` holds (prompt, result)."""
    answers = [result.answer for _, result in history if result.outcome == Outcome.ANSWERED]
    return NEXT.get(answers[-1] if answers else None)


def converse(dialogue, plan):
    """The answers, until the plan ends or the visitor leaves."""
    history = []
    while len(history) < MAX_QUESTIONS and (question := plan(history)):
        prompt, options = question
        result = dialogue.choice(prompt, options)
        if result.outcome == Outcome.PERSON_LEFT:
            break
        history.append((prompt, result))  # `result.message` says why there is no answer
    return [result.answer for _, result in history if result.outcome == Outcome.ANSWERED]


if __name__ == "__main__":
    import rclpy

    from sign_turntaking.nodes.asker import Asker

    rclpy.init()
    asker = Asker(rclpy.create_node("planner", namespace="sign"))
    asker.wait_until_ready()
    while True:
        print(converse(asker, plan), flush=True)
