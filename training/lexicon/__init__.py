"""Computing the forms that the robot signs with, from the data of a recogniser or of a speller."""
