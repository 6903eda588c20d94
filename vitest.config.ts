import { defineConfig } from 'vitest/config'
import { modulePath } from './scripts/bundle.js'

export default defineConfig({
  plugins: [modulePath()],
  test: {
    include: ['src/**/*.test.ts', 'scripts/**/*.test.ts'],
    globalSetup: 'scripts/build-wasm.js',
    testTimeout: 60_000
  }
})
