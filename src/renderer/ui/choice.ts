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

/** Puts first a choice whose value is null. */
export function orNone<Value>(label: string, choices: Choice<Value>[]): Choice<Value | null>[] {
  return [{ value: null, label }, ...choices]
}

/** A NumberBox's `check` that takes only 1, 2 … `most`. `refusal` is handed `most` in writing. */
export function wholeUpTo(most: number, refusal: (most: string) => string): (value: number) => string | null {
  return (value) =>
    Number.isInteger(value) && value >= 1 && value <= most ? null : refusal(formatCount(most))
}

/** What the user chose, for as long as it suits. `resolve` gives the value in force; it is handed null for no choice. */
export function useChoice<Value>(
  resolve: (chosen: Value | null) => Value
): WritableComputedRef<Value, Value | null> {
  const chosen = shallowRef<Value | null>(null)
  return computed({ get: () => resolve(chosen.value), set: (value) => (chosen.value = value) })
}

/** Those whose name contains what was typed, in any case. */
export function withName<Item extends { name: string }>(items: readonly Item[], typed: string): Item[] {
  return items.filter(({ name }) => name.toLowerCase().includes(typed.trim().toLowerCase()))
}

/** The places of the choices whose label contains what was typed. First come an exact match, the chosen one and "none". */
export function placesMatching(choices: readonly Choice<unknown>[], typed: string, chosen: number): number[] {
  const sought = typed.trim().toLowerCase()
  const ranks: number[][] = [[], [], []]
  choices.forEach(({ value, label, disabled }, place) => {
    const own = label.toLowerCase()
    if (disabled || !own.includes(sought)) return
    ranks[own === sought || (!sought && place === chosen) ? 0 : value === null ? 1 : 2].push(place)
  })
  return ranks.flat()
}
