import { defineConfig } from 'vitest/config'
import { modulePath } from './scripts/bundle.js'

const rendererTests = 'src/renderer/**/*.test.ts'
/** These need database servers, and so run only with `npm run test:exports`. */
const databaseTests = 'src/**/databases.test.ts'
/** These replace modules or the clock, so each needs its own copy of the modules. */
const mockingTests = [
  'src/files/rename-file.test.ts',
  'src/library/set-aside.test.ts',
  'src/main/jobs/workspace.test.ts'
]

export default defineConfig({
  test: {
    globalSetup: 'scripts/build-page.js',
    // The default spares a core, which is half of a small machine.
    maxWorkers: '100%',
    projects: [
      {
        plugins: [modulePath()],
        test: {
          name: 'node',
          include: ['src/**/*.test.ts', 'scripts/**/*.test.ts'],
          exclude: [rendererTests, databaseTests, ...mockingTests],
          // Loading the modules again for each file would take a third of the run.
          isolate: false,
          testTimeout: 60_000
        }
      },
      { plugins: [modulePath()], test: { name: 'mocking', include: mockingTests, testTimeout: 60_000 } },
      { test: { name: 'databases', include: [databaseTests], testTimeout: 120_000 } },
      {
        test: {
          name: 'renderer',
          include: [rendererTests],
          setupFiles: 'src/renderer/testing/setup.ts',
          isolate: false,
          testTimeout: 60_000
        }
      }
    ]
  }
})
