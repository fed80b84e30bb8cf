# A judge on a hosted mailbox. Put judgebot.toml and its password files in ./config, readable by uid 925.
services:
  judgebot:
    build:
      context: ../..
      dockerfile: deploy/docker/Dockerfile
    restart: unless-stopped
    init: true
    stop_grace_period: 60s
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    tmpfs: [/tmp]
    volumes:
      - ./config:/etc/judgebot:ro
      - data:/var/lib/judgebot
      - cache:/var/cache/judgebot
    # For the games' pages, with [web] listen = "0.0.0.0:8080":
    # ports: ["127.0.0.1:8080:8080"]

volumes:
  data:
  cache:
