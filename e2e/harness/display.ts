import { spawn } from 'node:child_process'
import { once } from 'node:events'
import type { Socket } from 'node:net'
import { ensureXvfb, hasDisplay } from '../../scripts/system.js'

/** Where there is no display, starts an Xvfb that ends with this process. */
export async function ensureDisplay(): Promise<void> {
  if (hasDisplay()) return
  ensureXvfb()
  // Xvfb picks a free display itself, and writes its number once it listens.
  const words = ['-displayfd', '1', '-screen', '0', '1920x1200x24', '-nolisten', 'tcp', '-noreset']
  const server = spawn('Xvfb', words, { stdio: ['ignore', 'pipe', 'ignore'] })
  process.once('exit', () => server.kill())
  const [number] = await once(server.stdout, 'data')
  process.env.DISPLAY = `:${String(number).trim()}`
  server.unref()
  ;(server.stdout as Socket).unref()
}
