import { statSync } from 'node:fs'

const SUBCOMMANDS = ['inspect', 'train', 'tune', 'predict', 'export', 'help']
const WINDOW_SWITCH =
  /^--(user-data-dir|no-sandbox|disable-gpu|ozone-platform|force-device-scale-factor|lang|enable-logging|remote-debugging-port|inspect)(=|$)/

/**
 * The file and switches of a command line that asks for the window. Null for any other, mistakes
 * included, which the subcommands' parser explains.
 */
export function windowRequest(words) {
  const switches = []
  const files = []
  for (let at = 0; at < words.length; at++) {
    if (words[at] === '--user-data-dir' && at + 1 < words.length)
      switches.push(`--user-data-dir=${words[++at]}`)
    else if (WINDOW_SWITCH.test(words[at])) switches.push(words[at])
    else files.push(words[at])
  }
  return files.length <= 1 && files.every(namesFile) ? { file: files[0], switches } : null
}

function namesFile(word) {
  if (word.startsWith('-') || SUBCOMMANDS.includes(word)) return false
  return /[./\\]/.test(word) || Boolean(statSync(word, { throwIfNoEntry: false })?.isFile())
}
