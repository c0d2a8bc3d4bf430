"""Menus of related signs, as real dialogues have them.

They are model-labelled, and were fixed before anything was tuned on them.
"""

MENUS = {
    "weekdays": "monday, tuesday, wednesday, thursday, friday, saturday, sunday",
    "relatives": "mother, father, sister, brother, son, daughter, aunt, uncle, cousin",
    "household": "wife, husband, grandmother, grandfather, baby, friend",
    "symptoms": "headache, cough, pain, sick, tired, cold, allergy, vomit",
    "colours": "red, blue, green, yellow, black, white, brown, orange, pink, purple",
    "days": "today, tomorrow, yesterday, week, month, year",
    "times of day": "morning, noon, afternoon, night, now, later",
    "directions": "north, south, east, west, up, down",
    "drinks": "water, coffee, tea, milk, soda, beer, wine",
    "food": "pizza, sandwich, soup, salad, bread, egg, cheese, apple",
    "staff": "doctor, nurse, dentist, police, teacher, lawyer",
    "errands": "appointment, medicine, help, bathroom, pay, question",
    "places": "home, school, hospital, office, restaurant, store, library, church",
    "transport": "car, bus, train, airplane, bicycle, walk",
    "feelings": "happy, sad, angry, scared, bored, fine",
}
