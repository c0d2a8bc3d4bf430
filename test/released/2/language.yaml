language: de
title: Mit dem Roboter gebärden

turn_idle: Hallo. Bitte gebärden.
turn_yours: Sie sind dran
turn_watching: Ich schaue zu
turn_robot: Ich bin dran
turn_down: Außer Betrieb
down_advice: Bitte fragen Sie das Personal.
mirror: So sieht der Roboter Sie

framing_too_close: Schritt zurück
framing_too_far: Näher kommen
framing_hands_cut_off: In die Mitte
framing_too_dark: Zu dunkel
framing_not_upright: Kamera ist schief
framing_hands_unreadable: Hände zeigen

answer_yes: Ja
answer_no: Nein
key_delete: Löschen
key_done: OK
hint_spelling: Langsam buchstabieren oder tippen
hint_number: Ziffer für Ziffer oder tippen

result_unsure: Bitte noch einmal
result_unknown_sign: Bitte andere Gebärde
result_unexpected: Nicht auf meiner Liste
result_too_long: Bitte einzeln gebärden
result_unseen: Nicht gesehen. Bitte noch einmal
result_negated: Das nicht? Was möchten Sie?
result_spelling: Bitte gebärden, nicht buchstabieren
