import { app } from 'electron'

/**
 * Returns the decimal mark of the system's region. The interface's language would not do, since a package has
 * only English.
 */
export function regionalDecimalMark(): '.' | ',' {
  try {
    // A POSIX locale may end in a modifier such as "@euro".
    const locale = app.getSystemLocale().replace(/@.*/, '')
    return (0.5).toLocaleString(locale).includes(',') ? ',' : '.'
  } catch {
    // A locale such as "C" names no region.
    return '.'
  }
}
