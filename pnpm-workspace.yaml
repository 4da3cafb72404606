packages:
  - packages/*
  - packages/connectors/*
ignoreWorkspaceRootCheck: true
ignoredBuiltDependencies:
  - esbuild
  - msgpackr-extract
# An install runs no code: no dependency needs a build, and ours is `npm run build`.
ignoreScripts: true
