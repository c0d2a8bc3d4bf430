# The screen's own words. To translate them, copy this file and give its path as screen_language.
# Keep them short: for many visitors, a written language is their second.
language: en
title: Sign with the robot

turn_idle: Hello. Sign to me.
turn_yours: Your turn
turn_watching: I am watching
turn_robot: My turn
turn_wait: Please wait
turn_down: Not working
down_advice: Please ask a person.
mirror: You, as the robot sees you
figure: The robot signs

start: Touch to start
replay: Again
slower: Slower
more_time: More time

framing_too_close: Step back
framing_too_far: Come closer
framing_hands_cut_off: Move to the middle
framing_too_dark: Too dark
framing_not_upright: Camera is tilted
framing_hands_unreadable: Show your hands

answer_yes: Yes
answer_no: No
touch_only: Touch, do not sign
key_delete: Delete
key_done: OK
hint_spelling: Spell slowly, or type
hint_number: One digit at a time, or type

result_unsure: Again, please
result_unknown_sign: Try another sign
result_unexpected: Not on my list
result_too_long: One sign at a time
result_unseen: I did not see. Again, please
result_negated: Not that? Sign what you want
result_spelling: Sign it, do not spell
