// Command lines for the user to paste: into a POSIX shell or, on Windows, into cmd.exe or PowerShell.

/** Within single quotes nothing is special but the quote itself. */
function quoteForPosix(word: string): string {
  const isSafe = /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word)
  if (isSafe) return word
  const escaped = word.replaceAll("'", `'\\''`)
  return `'${escaped}'`
}

/**
 * Only double quotes work in both shells. Unquoted, PowerShell parses `a,b` as a list, and `007` or `1kb` as a number.
 */
function quoteForWindows(word: string): string {
  const hasSafeCharacters = /^[\w+:./-][\w+=:./-]*$/.test(word)
  const startsLikeNumber = /^[-+]?\.?\d/.test(word)
  const isPlainNumber = /^-?(0|[1-9]\d{0,14})(\.\d*[1-9])?$/.test(word)
  if (hasSafeCharacters && (!startsLikeNumber || isPlainNumber)) return word
  // Windows treats backslashes before a quote as escapes, so they are doubled.
  const escaped = word.replace(/(\\+)(?="|$)/g, '$1$1').replaceAll('"', '""')
  return `"${escaped}"`
}

export function shellLine(words: string[], platform = process.platform): string {
  return words.map(platform === 'win32' ? quoteForWindows : quoteForPosix).join(' ')
}

/** Warns of characters that no quoting protects from both of Windows' shells. Returns null if there are none. */
export function shellCaveat(words: string[], platform = process.platform): string | null {
  if (platform !== 'win32') return null
  const text = words.join(' ')
  // cmd.exe ends a command at a line break, and expands %name%.
  const cmdMayAlter = /[\r\n]|%.*%/.test(text)
  // PowerShell drops an empty word, expands $name, and may alter quotes, backticks and a final backslash.
  const powerShellMayAlter = words.some((word) => /^$|["“”„`]|\$[\p{L}\p{N}_$?^:{(]|\\$/u.test(word))
  if (cmdMayAlter && powerShellMayAlter)
    return 'Both cmd.exe and PowerShell may alter a name in this line, so check its quoting.'
  if (cmdMayAlter) return 'Run it in PowerShell, as cmd.exe may alter a name in it.'
  return powerShellMayAlter ? 'Run it in cmd.exe, as PowerShell may alter a name in it.' : null
}
