// Functions that the scripts and the launcher share, for running programs and reporting set-up errors.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { constants, homedir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = dirname(dirname(fileURLToPath(import.meta.url)))

export const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'margin')

/** The message of this error says what to do. It is shown with no stack trace. */
export class SetUpError extends Error {}

/**
 * Explains why this version of Node will not do, or returns null. The versions are those of `engines` in package.json.
 */
export function explainOldNode(version) {
  const [major, minor] = version.split('.').map(Number)
  const isRecent = major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19)
  if (isRecent) return null
  return `Margin needs Node 22.12 or newer, or 20.19, and this is Node ${version}. Install a newer Node, and try again.`
}

export async function main(action) {
  try {
    const oldNode = explainOldNode(process.versions.node)
    if (oldNode) throw new SetUpError(oldNode)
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
export const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGXCPU', 'SIGBREAK']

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
  process.exitCode = await exitCodeOf(child)
}

export async function exitCodeOf(child) {
  const [code, signal] = await once(child, 'exit').catch((error) => {
    throw new SetUpError(`${child.spawnfile} did not start: ${error.message}`)
  })
  // A shell reports death by a signal as 128 plus the signal's number.
  return code ?? 128 + constants.signals[signal]
}
