// Jest's ESM mode cannot load Nest, so tests and their ESM-only dependencies run as CommonJS.
const toCommonJs = (syntax) => [
  '@swc/jest',
  {
    swcrc: false,
    module: { type: 'commonjs' },
    jsc: {
      target: 'esnext',
      parser: { syntax, decorators: true },
      transform: { legacyDecorator: true, decoratorMetadata: true },
    },
  },
];

const esmOnly = ['@nestjs', 'content-disposition', 'cookie', 'path-to-regexp', 'env-paths', 'jose'];

export default {
  testEnvironment: 'node',
  roots: ['<rootDir>/src', '<rootDir>/test'],
  testTimeout: 60_000,
  maxWorkers: 2,
  globalSetup: '<rootDir>/test/support/global-setup.ts',
  setupFilesAfterEnv: ['<rootDir>/test/support/check-replies.ts'],
  moduleNameMapper: { '^(@prisma/client/runtime/.*)\\.mjs$': '$1.js', '^(\\.{1,2}/.*)\\.js$': '$1' },
  transform: { '\\.ts$': toCommonJs('typescript'), '\\.m?js$': toCommonJs('ecmascript') },
  transformIgnorePatterns: [`/node_modules/(?!(.*/node_modules/)?(${esmOnly.join('|')})/)`],
};
