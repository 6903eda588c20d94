import { computed, shallowRef, type WritableComputedRef } from 'vue'
import { formatCount } from '#core/phrases'

/** One option of a select, a segmented control or a strip of tabs. */
export interface Choice<Value> {
  value: Value
  label: string
  disabled?: boolean
  /** The start of the label, for a segmented control that has no room for it all. */
  short?: string
}

export function namedChoices(names: readonly string[]): Choice<string>[] {
  return names.map((name) => ({ value: name, label: name }))
}

/** One choice for each key, in the order of the keys. */
export function choicesOf<Value extends string>(labels: Record<Value, string>): Choice<Value>[] {
  return (Object.keys(labels) as Value[]).map((value) => ({ value, label: labels[value] }))
}

/** Puts a choice whose value is null in front of the others. */
export function orNone<Value>(label: string, choices: Choice<Value>[]): Choice<Value | null>[] {
  return [{ value: null, label }, ...choices]
}

/** Makes a NumberBox's `check` that accepts only the whole numbers from 1 to `max`. `refusal` gets `max` as text. */
export function wholeNumberCheck(
  max: number,
  refusal: (max: string) => string
): (value: number) => string | null {
  return (value) => (Number.isInteger(value) && value >= 1 && value <= max ? null : refusal(formatCount(max)))
}

/**
 * A ref for a user's choice that may be unset or no longer valid. Writing stores the choice, and writing null clears
 * it. Reading returns `resolve(choice)`, which should fall back to a default.
 */
export function useChoice<Value>(
  resolve: (chosen: Value | null) => Value
): WritableComputedRef<Value, Value | null> {
  const chosen = shallowRef<Value | null>(null)
  return computed({ get: () => resolve(chosen.value), set: (value) => (chosen.value = value) })
}

/** The items whose name contains what was typed, in upper or lower case. */
export function filterByName<Item extends { name: string }>(items: readonly Item[], typed: string): Item[] {
  const sought = typed.trim().toLowerCase()
  return items.filter(({ name }) => name.toLowerCase().includes(sought))
}

/**
 * Returns the indices of the choices whose label contains the typed text. Exact matches come first, or the current
 * choice if nothing was typed. Next is the "none" choice, and then the rest in their original order.
 */
export function matchingIndices(
  choices: readonly Choice<unknown>[],
  typed: string,
  chosenIndex: number
): number[] {
  const sought = typed.trim().toLowerCase()
  const best: number[] = []
  const none: number[] = []
  const others: number[] = []
  choices.forEach(({ value, label, disabled }, index) => {
    const lowerLabel = label.toLowerCase()
    if (disabled || !lowerLabel.includes(sought)) return
    if (lowerLabel === sought || (sought === '' && index === chosenIndex)) best.push(index)
    else if (value === null) none.push(index)
    else others.push(index)
  })
  return [...best, ...none, ...others]
}
