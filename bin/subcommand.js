// Runs a subcommand on Electron's Node. src/cli/launcher.ts is the other end of the channel between the two processes.
import { spawn } from 'node:child_process'
import { join } from 'node:path'
import { cache, ENDING_SIGNALS, exitCodeOf } from '../scripts/run.js'
import { SUBCOMMANDS } from './window-request.js'

/**
 * Runs the command, and sets this process's exit code. `args` are its script and its words. Signals are sent on as
 * messages, since Windows cannot send a signal without killing. The command ends by itself when the channel closes.
 *
 * Electron on Windows is not a console program, and may garble the text that it writes to one. With `pipesOutput`, this
 * process writes the command's output for it.
 */
export async function runSubcommand(electron, args, { pipesOutput = process.platform === 'win32' } = {}) {
  const env = {
    // Node keeps only the code that a first run compiled, so each subcommand has a cache of its own.
    NODE_COMPILE_CACHE: join(cache, 'compiled', SUBCOMMANDS.includes(args[1]) ? args[1] : 'help'),
    ...process.env,
    ELECTRON_RUN_AS_NODE: '1',
    MARGIN_TERMINAL_WIDTH: process.stderr.isTTY ? String(process.stderr.columns) : ''
  }
  const output = pipesOutput ? 'pipe' : 'inherit'
  const child = spawn(electron, args, { stdio: ['inherit', output, output, 'ipc'], env })
  // A command that has just ended takes no message, which is no error.
  for (const signal of ENDING_SIGNALS) process.on(signal, () => child.send(signal, () => undefined))
  if (pipesOutput) passOnOutput(child)
  const code = await exitCodeOf(child)
  if (!outputHasFailed) process.exitCode = code
}

let outputHasFailed = false

function passOnOutput(child) {
  child.stdout.pipe(process.stdout)
  child.stderr.pipe(process.stderr)
  process.stderr.on('error', () => child.stderr.resume())
  process.stdout.on('error', (error) => {
    // The command ends quietly when its output closes, as it should after `margin predict … | head`.
    child.stdout.destroy()
    if (error.code === 'EPIPE') return
    console.error(`The output was not written: ${error.message}.`)
    outputHasFailed = true
    process.exitCode = 1
  })
}
