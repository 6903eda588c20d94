/** One option of a select, a segmented control or a strip of tabs. */
export interface Choice<Value> {
  value: Value
  label: string
  disabled?: boolean
}

export function namedChoices(names: readonly string[]): Choice<string>[] {
  return names.map((name) => ({ value: name, label: name }))
}
