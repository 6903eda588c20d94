// Functions that the scripts and the launcher share, for running programs and reporting set-up errors.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { constants } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = dirname(dirname(fileURLToPath(import.meta.url)))

/** The message of this error says what to do. It is shown with no stack trace. */
export class SetUpError extends Error {}

export async function main(action) {
  try {
    await action()
  } catch (error) {
    if (!(error instanceof SetUpError)) throw error
    console.error(error.message)
    process.exit(1)
  }
}

export function hasCommand(name) {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, name)))
}

/**
 * Runs a step in the project's folder. Its output goes to standard error, since `npm pack` prints its result
 * on standard output.
 */
export function run(program, args, options = {}) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: ['inherit', 2, 2], ...options })
  if (status !== 0) throw new SetUpError(`“${[program, ...args].join(' ')}” failed. ${error?.message ?? ''}`)
}

/** Runs one of the project's own scripts, or a script from a package. */
export function runNode(script, ...args) {
  run(process.execPath, [join(root, script), ...args])
}

/** The launcher does not exit on these signals, so that the program can clean up first. */
const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGXCPU', 'SIGBREAK']

/** On Windows the console signals every process itself, and sending a signal kills outright. */
export function signalsToPassOn(platform) {
  return platform === 'win32' ? [] : ENDING_SIGNALS.filter((signal) => signal in constants.signals)
}

/**
 * Runs a program in this process's place. The program inherits this process's streams and receives its
 * signals. This process then takes the program's exit code.
 */
export async function handOver(program, args, env) {
  const child = spawn(program, args, { stdio: 'inherit', env })
  const passedOn = signalsToPassOn(process.platform)
  for (const signal of ENDING_SIGNALS) {
    process.on(signal, () => {
      if (passedOn.includes(signal)) child.kill(signal)
    })
  }
  const [code, signal] = await once(child, 'exit').catch((error) => {
    throw new SetUpError(`${program} did not start: ${error.message}`)
  })
  // A shell reports death by a signal as 128 plus the signal's number.
  process.exitCode = code ?? 128 + constants.signals[signal]
}
