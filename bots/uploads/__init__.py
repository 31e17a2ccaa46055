"""Turns a file, a zip or a folder into a bundle, or says why it cannot. Runs none of its code."""

from bots.uploads.limits import UploadLimits
from bots.uploads.reader import Upload, read_path, read_upload
from bots.uploads.refusal import BadUpload

__all__ = ["BadUpload", "Upload", "UploadLimits", "read_path", "read_upload"]
