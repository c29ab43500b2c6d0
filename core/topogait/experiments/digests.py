"""Digests of what an input holds, so that a cache survives a move and notices an edit."""

import os
from hashlib import file_digest, sha256

from topogait.errors import InputError
from topogait.io import discovery


def content_digest(path: str) -> str | InputError:
    """The digest of a file, or of a folder's frames and their names, or why it cannot be read."""
    digest = sha256()
    try:
        for each in discovery.find_inputs(path):
            if not os.path.isdir(each):  # noqa: PTH112
                with open(each, "rb", buffering=0) as file:  # noqa: PTH123
                    digest.update(file_digest(file, "sha256").digest())
                continue
            for name in discovery.image_files(discovery.entries(each)):
                with open(name, "rb", buffering=0) as file:  # noqa: PTH123 (Path is slow for frames)
                    digest.update(os.fsencode(os.path.basename(name)))  # noqa: PTH119
                    digest.update(sha256(file.readall()).digest())
    except OSError as error:
        return InputError(error.strerror or str(error))
    except InputError as error:
        return error
    return digest.hexdigest()
