import { app } from 'electron'

/** The region's, which need not be that of the interface's language: a package has only English. */
export function regionalDecimalMark(): '.' | ',' {
  try {
    return (0.5).toLocaleString(app.getSystemLocale().replace(/@.*/, '')).includes(',') ? ',' : '.'
  } catch {
    // Such as "C", which names no region.
    return '.'
  }
}
