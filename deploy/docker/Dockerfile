# Built from the repository's root; compose.yaml does that.
FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/judgebot && /opt/judgebot/bin/pip install --no-cache-dir /source

FROM python:3.11-slim
COPY --from=build /opt/judgebot /opt/judgebot
RUN useradd --system --uid 925 judgebot \
    && install -d -o judgebot -m 0700 /var/lib/judgebot /var/cache/judgebot
ENV PATH=/opt/judgebot/bin:$PATH \
    JUDGEBOT_CONFIG=/etc/judgebot/judgebot.toml \
    CACHE_DIRECTORY=/var/cache/judgebot \
    PYTHONUNBUFFERED=1
USER judgebot
VOLUME /var/lib/judgebot
ENTRYPOINT ["judgebot"]
CMD ["serve"]
