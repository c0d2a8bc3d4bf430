"""The threads of the libraries, which are for a program to set and not for the pipeline."""

import cv2
import torch


def use_one_thread() -> None:
    """The steps are too small to share, and idle pools would spin beside the tracker's threads."""
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
