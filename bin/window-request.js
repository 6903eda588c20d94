import { statSync } from 'node:fs'

export const SUBCOMMANDS = ['inspect', 'prepare', 'train', 'tune', 'auto', 'predict', 'export', 'help']
const WINDOW_SWITCH =
  /^--(user-data-dir|no-sandbox|disable-gpu|ozone-platform|force-device-scale-factor|lang|enable-logging|remote-debugging-port|inspect)(=|$)/

/**
 * Returns the file and the switches of a command line that asks for the window. Returns null for any other
 * command line, including a mistaken one, which the subcommands' parser then explains.
 */
export function windowRequest(args) {
  const switches = []
  const files = []
  for (let at = 0; at < args.length; at++) {
    const arg = args[at]
    if (arg === '--user-data-dir' && at + 1 < args.length) {
      at++
      switches.push(`--user-data-dir=${args[at]}`)
    } else if (WINDOW_SWITCH.test(arg)) {
      switches.push(arg)
    } else {
      files.push(arg)
    }
  }
  return files.length <= 1 && files.every(looksLikeFile) ? { file: files[0], switches } : null
}

function looksLikeFile(arg) {
  if (arg.startsWith('-') || SUBCOMMANDS.includes(arg)) return false
  return /[./\\]/.test(arg) || Boolean(statSync(arg, { throwIfNoEntry: false })?.isFile())
}
