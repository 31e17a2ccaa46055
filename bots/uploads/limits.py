"""How large an upload may be."""

from collections.abc import Mapping
from dataclasses import dataclass

from bots.uploads.names import check_no_file_is_a_folder
from bots.uploads.refusal import BadUpload, shown

MB = 1 << 20


@dataclass(frozen=True)
class UploadLimits:
    """Files that the reader leaves out, such as `.git`, count only towards `upload_mb`."""

    upload_mb: int = 10
    unpacked_mb: int = 50
    files: int = 1000

    def check_upload(self, size: int) -> None:
        if size > self.upload_mb * MB:
            raise BadUpload(
                f"The upload is larger than the limit of {self.upload_mb} MB. "
                "Leave out what the bot does not need in order to play."
            )

    def check_count(self, count: int) -> None:
        if count > self.files:
            raise BadUpload(
                f"The bot has more than the limit of {self.files:,} files. "
                "Put only the files that it needs in a folder of their own, and send that."
            )

    def check_files(self, files: Mapping[str, bytes]) -> None:
        self.check_count(len(files))
        check_no_file_is_a_folder(files)
        self.check_unpacked({name: len(content) for name, content in files.items()})

    def check_unpacked(self, sizes: Mapping[str, int]) -> None:
        if sum(sizes.values()) > self.unpacked_mb * MB:
            largest = max(sizes, key=sizes.__getitem__)
            raise BadUpload(
                f"Unpacked, the bot is larger than the limit of {self.unpacked_mb} MB. "
                f"Leave out what it does not need: its largest file is {shown(largest)}."
            )
