// Tests run as CommonJS, and require the packages that are ES modules. For that Jest needs Node's
// --experimental-vm-modules, which `npm test` passes.
const toCommonJs = {
  swcrc: false,
  module: { type: 'commonjs' },
  jsc: {
    target: 'esnext',
    parser: { syntax: 'typescript', decorators: true },
    transform: { legacyDecorator: true, decoratorMetadata: true },
  },
};

export default {
  testEnvironment: 'node',
  roots: ['<rootDir>/src', '<rootDir>/test'],
  testTimeout: 60_000,
  // Tests spend a third of their time waiting, so two cores carry three workers.
  maxWorkers: 3,
  globalSetup: '<rootDir>/test/support/global-setup.ts',
  setupFilesAfterEnv: ['<rootDir>/test/support/check-replies.ts'],
  moduleNameMapper: { '^(@prisma/client/runtime/.*)\\.mjs$': '$1.js', '^(\\.{1,2}/.*)\\.js$': '$1' },
  transform: { '\\.ts$': ['@swc/jest', toCommonJs] },
};
