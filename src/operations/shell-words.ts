// Command lines for the user to paste: into a POSIX shell or, on Windows, into cmd.exe or PowerShell.

/** Within single quotes nothing is special but the quote itself. */
function posixWord(word: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`
}

/** Only double quotes serve both shells. Unquoted, PowerShell makes a list of `a,b`, and a number of `007` or `1kb`. */
function windowsWord(word: string): string {
  const mayBeRespelt = /^[-+]?\.?\d/.test(word) && !/^-?(0|[1-9]\d{0,14})(\.\d*[1-9])?$/.test(word)
  if (/^[\w+:./-][\w+=:./-]*$/.test(word) && !mayBeRespelt) return word
  // A program reads backslashes in pairs where they come before a quote.
  return `"${word.replace(/(\\+)(?="|$)/g, '$1$1').replaceAll('"', '""')}"`
}

export function shellLine(words: string[], platform = process.platform): string {
  return words.map(platform === 'win32' ? windowsWord : posixWord).join(' ')
}

/** What no spelling protects from both of Windows' shells. Null if the line can be pasted as it is. */
export function shellCaveat(words: string[], platform = process.platform): string | null {
  if (platform !== 'win32') return null
  const text = words.join(' ')
  const inCmd = /[\r\n]|%.*%/.test(text)
  const inPowerShell = words.some((word) => /^$|["“”„`]|\$[\p{L}\p{N}_$?^:{(]|\\$/u.test(word))
  if (inCmd && inPowerShell)
    return 'Both cmd.exe and PowerShell may alter a name in this line, so check its quoting.'
  if (inCmd) return 'Run it in PowerShell, as cmd.exe may alter a name in it.'
  return inPowerShell ? 'Run it in cmd.exe, as PowerShell may alter a name in it.' : null
}
