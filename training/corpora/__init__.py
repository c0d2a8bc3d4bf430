"""Readers for the data sets, each giving the arrays that the robot itself works on."""
