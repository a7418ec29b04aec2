# An example that has not been built or run by this project's tests.
FROM python:3.12-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends chromium \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml requirements.lock README.md /src/
COPY leadscrawl /src/leadscrawl
RUN pip install --no-cache-dir --constraint /src/requirements.lock '/src[fleet]'

# Open to every user, because the container is run as whoever owns the project's folder.
RUN useradd leadscrawl && install --directory --mode 1777 /state
USER leadscrawl
# Records wait here while the search server is away, and Chromium needs a home.
ENV XDG_STATE_HOME=/state HOME=/state
WORKDIR /project
ENTRYPOINT ["leadscrawl"]
