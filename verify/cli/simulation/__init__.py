"""The modes of `rankone simulate`."""
