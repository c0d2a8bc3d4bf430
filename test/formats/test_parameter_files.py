"""A parameter file means what it means to ROS, and a near miss is an error."""

import pytest

from sign_translation.common.errors import InputError
from sign_turntaking.formats.parameter_files import gather


def section(name, values="preset: patient"):
    return f"{name}:\n  ros__parameters: {{{values}}}\n"


QUICK = section("/**", "preset: quick")
TWO_ROBOTS = section("/left/turn") + section("/right/turn", "preset: quick")

# The text, the namespace, and what the turn node gets.
SOUND = [
    (section("/**") + section("/**", "repair_s: 3"), "sign", {"preset": "patient", "repair_s": 3}),
    (QUICK + section("/sign/turn"), "sign", {"preset": "patient"}),
    (section("/sign/turn") + QUICK, "sign", {"preset": "quick"}),
    (QUICK + section("/sign/turn") + QUICK, "sign", {"preset": "patient"}),
    (QUICK + "---\n" + section("/**", "repair_s: 3"), "sign", {"preset": "quick", "repair_s": 3}),
    (TWO_ROBOTS, "left", {"preset": "patient"}),
    (TWO_ROBOTS, "/right", {"preset": "quick"}),
    (QUICK + section("/robot2/turn"), "robot1", {"preset": "quick"}),
    (QUICK + section("/sign2/turn"), "sign", {"preset": "quick"}),
    (QUICK + section("/x/pose", "frame: map, threads: 99"), "sign", {"preset": "quick"}),
    (QUICK + section("/x/pose", "device: 0"), "sign", {"preset": "quick"}),
    (QUICK + section("camera", "device: /dev/video0"), "sign", {"preset": "quick"}),
    (section("/**", "preset: quick, wheel_base: 0.4"), "sign", {"preset": "quick"}),
    (section("/**/turn", "preset: quick, use_sim_time: true"), "a/b", {"preset": "quick"}),
    (section("/*/turn"), "sign", {"preset": "patient"}),
    (section("turn"), "/", {"preset": "patient"}),
    ("sign:\n turn:\n  ros__parameters: {preset: quick}", "sign", {"preset": "quick"}),
    (
        section("/sign/turn", "device: cpu") + section("/sign/translation", "device: cuda"),
        "sign",
        {"device": "cpu"},
    ),
]


@pytest.mark.parametrize(("text", "namespace", "values"), SOUND)
def test_a_sound_file_gives_what_ros_would(tmp_path, text, namespace, values):
    (tmp_path / "p.yaml").write_text(text)
    settings = gather(tmp_path / "p.yaml", namespace=namespace, nodes=["turn"])
    assert settings.model_dump(exclude_unset=True) == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (QUICK + "turn:\n  ros_parameters: {}", "line 4: .*did you mean 'ros__parameters'"),
        ("/**:\n  ros__parameters:\n  preset: quick", "line 2: .*indent the parameters"),
        ("/**:\nros__parameters:\n  preset: quick", "line 1: .*indent ros__parameters"),
        ("/**:\n  ros__parameters:\n    face: true\n  preset: quick", "line 4: 'preset'.*indent"),
        ("preset: quick", "line 1: 'preset' is in no section"),
        (QUICK + section("/sign/turn_node"), "did you mean '/sign/turn'"),
        (QUICK + section("/sign/trun"), "did you mean '/sign/turn'"),
        (QUICK + section("/sign/policy"), "did you mean '/sign/turn'"),
        (QUICK + section("/sing/turn"), "did you mean '/sign/turn'"),
        (QUICK + section("turn"), "did you mean '/sign/turn'"),
        (QUICK + section("/sign", "preset: quick, face: true"), r"did you mean '/sign/\*\*'"),
        (section("/*"), "did you mean '/sign/turn'"),
        (TWO_ROBOTS, "/left/turn: fits none of our nodes in the namespace /sign"),
        (section("/sign/pose"), "does not take preset; put it under turn"),
        (section("/**", "presett: quick"), "did you mean 'preset'"),
        (section("/**", "turn: {preset: quick}"), "did you mean 'preset'"),
        (section("/sign/turn", "wheel_base: 0.4"), "unknown key 'wheel_base'"),
        (section("/**", "repair_s: &a 3, give_way_s: *a"), "no YAML aliases"),
        (section("camera", "fps: 30"), "has no 'ros__parameters' for our nodes"),
    ],
)
def test_a_near_miss_is_an_error_with_a_suggestion(tmp_path, text, message):
    (tmp_path / "p.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        gather(tmp_path / "p.yaml")


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ("rest_timeout_s: yes", "rest_timeout_s: write a number, .*not 'yes'"),
        ("max_people: on", "max_people: write a whole number"),
        ("vocabulary: [yes, no, help]", 'line 2: .*write vocabulary: "yes, no, help"'),
        ("vocabulary: [yes, no]", r"in quotation marks, .*not \['yes', 'no'\]"),
        ("ignore: [0, 0, 1, 1]", "ignore: write one text in quotation marks"),
        ("taught_signs: ", "line 2: 'taught_signs' has no value"),
    ],
)
def test_a_value_of_the_wrong_kind_is_told_how_to_be_written(tmp_path, values, message):
    (tmp_path / "p.yaml").write_text(section("/**", values))
    with pytest.raises(InputError, match=message):
        gather(tmp_path / "p.yaml")


def test_a_word_stays_a_word_and_a_switch_a_switch(tmp_path):
    text = section("/**", "vocabulary: no, screen_clips: 2024, face: yes, repair_s: 2e0")
    (tmp_path / "p.yaml").write_text(text + section("/speech", "vocabulary: [go], rate: 8"))
    given = gather(tmp_path / "p.yaml").model_dump(exclude_unset=True)
    assert given == {"vocabulary": "no", "screen_clips": "2024", "face": True, "repair_s": 2}
