function withSortedKeys(_key: string, value: unknown): unknown {
  if (!value || typeof value !== 'object' || Array.isArray(value)) return value
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
}

/**
 * Writes JSON with sorted keys and no spaces, so that equal values give equal text. The checksums of model
 * files depend on this exact output.
 */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, withSortedKeys)
}
