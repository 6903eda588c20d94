import { among, findNamed, without } from '../named'
import { quoted, quotedList } from '../phrases'
import { badSettings, type FitSettings } from '../settings/settings'
import { computedFrom, type Table } from '../table/table'

/** Refuses the features from which the target could be read back through a formula. */
export function checkFormulas({ columns }: Table, { target, features }: FitSettings): void {
  const leaveOut = (message: string, names: string[]): never => {
    const change = { features: without(features, names) }
    throw badSettings(message, { label: `Leave ${names.length > 1 ? 'them' : 'it'} out`, change })
  }
  const derived = among(computedFrom(columns, target), features)
  if (derived.length > 0)
    leaveOut(
      `${quotedList(derived)} ${derived.length > 1 ? 'are' : 'is'} computed from the target, ${quoted(target)}, so the model would only read the answer.`,
      derived
    )
  const inputsOf = (name: string): string[] => findNamed(columns, name)?.computed?.inputs ?? []
  const inputs = inputsOf(target)
  const used = among(inputs, features)
  const known = new Set([...used, ...used.flatMap(inputsOf)])
  if (used.length > 0 && inputs.every((name) => known.has(name) || inputsOf(name).length > 0))
    leaveOut(
      `The target, ${quoted(target)}, is computed from ${quotedList(used)}, so the model would only learn its formula.`,
      used
    )
}
