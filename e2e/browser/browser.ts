import { execFileSync } from 'node:child_process'
import { test as base } from '@playwright/test'

/** Tests in this folder run in the system's Chromium, which `npm run test:exports` installs. CHROMIUM names another. */
export const test = base.extend({
  launchOptions: [
    ({ launchOptions }, use) =>
      use({
        ...launchOptions,
        executablePath:
          process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
        args: ['--disable-quic']
      }),
    { scope: 'worker' }
  ]
})
