import { defineConfig } from '@playwright/test'

export default defineConfig<{ ownApp: boolean }>({
  // A scratch folder of tests, as for screenshots, can stand in for e2e.
  testDir: process.env.E2E_FOLDER ?? 'e2e',
  fullyParallel: true,
  projects: [
    { name: 'app', testIgnore: ['soak/**', 'browser/**'], grepInvert: /@long/ },
    { name: 'long', testIgnore: ['soak/**', 'browser/**'], grep: /@long/, use: { ownApp: true } },
    { name: 'browser', testMatch: 'browser/**/*.spec.ts' },
    { name: 'soak', testMatch: 'soak/**/*.spec.ts', use: { ownApp: true } }
  ],
  // One for each core of a small machine. More are slower there, since a fit already uses every core.
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  // Generous, so that a loaded machine fails no test. Speed is measured in bench/.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: 'list'
})
