# The App with its queue in Redis: `docker compose up --build`. Put a proxy with TLS in front of port 3000.
services:
  app:
    build: .
    env_file: .env # APP_ID, PRIVATE_KEY, WEBHOOK_SECRET and the model's settings
    environment:
      HOST: 0.0.0.0
      PORT: "3000"
      REDIS_URL: redis://redis:6379
    ports: ["127.0.0.1:3000:3000"]
    depends_on: [redis]
    read_only: true
    cap_drop: [ALL]
    stop_grace_period: 30s # it drains for up to 25
    restart: unless-stopped

  redis: # Whoever can write here can forge a press of Approve, so it publishes no port.
    image: redis:8-alpine
    command: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction]
    volumes: [queue:/data]
    restart: unless-stopped

volumes:
  queue:
