# One image for the web server, the workers and beat. See docs/operators.md.
FROM python:3.11-slim-bookworm

# Tesseract reads scans, and rclone shared drives.
# The fonts stand in for those that a PDF does not embed.
RUN apt-get update \
 && apt-get install -y --no-install-recommends \
      fonts-dejavu-core fonts-liberation rclone tesseract-ocr tesseract-ocr-eng \
      tesseract-ocr-ces tesseract-ocr-fra tesseract-ocr-por tesseract-ocr-slk tesseract-ocr-spa \
 && rm -rf /var/lib/apt/lists/*

COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt "/src[s3]" \
 && useradd --create-home --uid 1000 assay \
 && install -d -o assay -g assay /data

USER assay
ENV ASSAY_HOME=/data HF_HOME=/data/models PYTHONUNBUFFERED=1
WORKDIR /data
VOLUME /data
EXPOSE 8000

ENTRYPOINT ["assay"]
CMD ["serve", "--host", "0.0.0.0"]
