"""Pictures from a site's folder, and from nowhere else."""

from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QImage, QImageReader, QPainter


def load_picture(folder: Path, name: str | None, within: QSize) -> QImage | None:
    """Scaled to fit `within`. None for one that is missing, unreadable or outside `folder`."""
    if not name:
        return None
    try:
        path = (folder / name.replace("\\", "/")).resolve()
        if not (path.is_relative_to(folder.resolve()) and path.is_file()):
            return None
    except OSError, ValueError, RuntimeError:  # not a possible file name, or a loop of links
        return None
    reader = QImageReader(str(path))
    reader.setAutoTransform(True)  # photographs from phones are stored on their side
    reader.setQuality(100)
    # Decoding at the final size keeps drawings sharp and large photographs quick.
    reader.setScaledSize(reader.size().scaled(within, Qt.AspectRatioMode.KeepAspectRatio))
    image = reader.read()
    if image.isNull():
        return None
    return image.scaled(within, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation)


def draw_within(painter: QPainter, image: QImage, box: QRectF) -> None:
    place = QRectF(box.topLeft(), image.size().toSizeF().scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio))
    place.moveCenter(box.center())
    painter.drawImage(place, image)
