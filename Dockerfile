FROM node:26-trixie-slim AS base
WORKDIR /app

FROM base AS build
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
# Packing builds, and picks the same files that the npm package ships.
RUN npm pack && tar -xzf rostrum-*.tgz

FROM base AS dependencies
COPY package.json package-lock.json ./
# Without --omit=optional, Prisma's client would bring its command line and TypeScript along.
RUN npm ci --omit=dev --omit=optional --ignore-scripts

FROM base
ENV NODE_ENV=production BIND_ADDRESS=0.0.0.0 PORT=8000
COPY --from=dependencies /app/node_modules node_modules
COPY --from=build /app/package ./
RUN chmod +x dist/main.js && ln -s /app/dist/main.js /usr/local/bin/rostrum
# The image's `node` user, by number so that Kubernetes can tell that it is not root.
USER 1000:1000
WORKDIR /tmp
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/health/ready`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["rostrum"]
CMD ["serve"]
