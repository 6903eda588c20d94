// Refuses settings that do not suit a table or its target, and offers a remedy for each.
import { MarginError } from '../errors'
import { featuresReadAsLevels } from '../features/codes'
import { isTermKind } from '../features/terms'
import { makesCategory, type Transform } from '../features/transform'
import { among, findNamed, indexOfName, without } from '../named'
import { counted, quoted, quotedList } from '../phrases'
import { badSettings, type FitSettings } from '../settings/settings'
import { descendantsOf, outcomeColumns } from '../table/lineage'
import { type Column, columnNamed, hasLevels, type Table } from '../table/table'
import { hasClasses, isRegression } from '../tasks/by-task'
import type { Target } from '../tasks/target'

const MAX_LISTED_LEVELS = 12

/** Refuses a list of features that is empty, repeats a name, or includes the target or the weights. */
export function checkFeatures({ features, target, weightBy }: FitSettings): void {
  if (weightBy !== null && features.includes(weightBy))
    throw badSettings(`“${weightBy}” weights the rows, so it cannot be a feature too.`, {
      label: 'Leave it out',
      change: { features: features.filter((name) => name !== weightBy) }
    })
  if (features.length === 0) {
    const purpose = target ? `to predict “${target}” from` : 'to compare the rows by'
    throw new MarginError('no-features', `There are no features ${purpose}. Choose at least one.`)
  }
  if (features.includes(target))
    throw badSettings(
      `“${target}” is the target, so it cannot be a feature too: the model would only read the answer.`,
      { label: 'Leave it out', change: { features: features.filter((name) => name !== target) } }
    )
  const seen = new Set<string>()
  for (const name of features) {
    if (seen.has(name)) throw badSettings(`The feature “${name}” is listed twice.`)
    seen.add(name)
  }
}

/** Refuses settings that do not apply to the target's task. */
export function checkTaskSettings(target: Target, { cost, interval }: FitSettings): void {
  if (cost === 'hard' && !hasClasses(target))
    throw badSettings('A hard margin is for classes. Regression needs a number for C.', {
      label: 'Use C = 1',
      change: { cost: 1 }
    })
  if (interval !== null && !isRegression(target))
    throw badSettings(
      'A prediction interval needs a target that is a number. To see how sure a model is of classes, turn on probabilities.',
      { label: 'Turn intervals off', change: { interval: null } }
    )
}

/** Refuses the features from which the target could be read back through a formula or a step. */
export function checkFormulas({ columns }: Table, { target, features }: FitSettings): void {
  const leakError = (message: string, names: string[]): MarginError => {
    const label = names.length > 1 ? 'Leave them out' : 'Leave it out'
    return badSettings(message, { label, change: { features: without(features, names) } })
  }
  const derivedFeatures = among(descendantsOf(columns, [target]), without(features, [target]))
  if (derivedFeatures.length > 0) {
    const verb = derivedFeatures.length > 1 ? 'are' : 'is'
    throw leakError(
      `${quotedList(derivedFeatures)} ${verb} computed from the target, ${quoted(target)}, so the model would only read the answer.`,
      derivedFeatures
    )
  }

  const outcomes = among(outcomeColumns(columns), without(features, [target]))
  if (outcomes.length > 0) {
    const verb = outcomes.length > 1 ? 'come' : 'comes'
    throw leakError(
      `${quotedList(outcomes)} ${verb} from the rows after the cutoff, which are not yet known when a prediction is made.`,
      outcomes
    )
  }

  // A computed target leaks only if the features cover every non-computed column that it depends on.
  const inputsOf = (name: string): string[] => findNamed(columns, name)?.computed?.inputs ?? []
  const isComputed = (name: string): boolean => inputsOf(name).length > 0
  const targetInputs = inputsOf(target)
  const inputFeatures = among(targetInputs, features)
  const covered = new Set([...inputFeatures, ...inputFeatures.flatMap(inputsOf)])
  if (inputFeatures.length > 0 && targetInputs.every((name) => covered.has(name) || isComputed(name)))
    throw leakError(
      `The target, ${quoted(target)}, is computed from ${quotedList(inputFeatures)}, so the model would only learn its formula.`,
      inputFeatures
    )
}

/** Refuses a transform that the target cannot have, and a merge or an order that names none of its column's levels. */
export function checkTransforms(table: Table, target: Target, { transforms, features }: FitSettings): void {
  for (const transform of transforms) {
    let fault: string | null = null
    if (transform.column === target.name) fault = targetTransformFault(transform, target)
    else if (indexOfName(features, transform.column) >= 0)
      fault = namedLevelsFault(transform, table) ?? oddsFault(transform, transforms, target)
    if (fault === null) continue
    const others = transforms.filter((other) => other !== transform)
    throw badSettings(fault, { label: 'Drop the transform', change: { transforms: others } })
  }
}

function targetTransformFault({ kind }: Transform, target: Target): string | null {
  const { name } = target
  if (kind !== 'log') return `“${name}” is the target, and its only transform is “log”.`
  if (!isRegression(target))
    return `A logarithm is for a target that is a number, and “${name}” is being predicted as classes.`
  const negativeRows = target.rows.filter((row) => target.values[row] < 0)
  if (negativeRows.length === 0) return null
  return `“${name}” has ${counted(negativeRows.length, 'negative value')}, the first in row ${negativeRows[0] + 1}, and so has no logarithm.`
}

function oddsFault({ column, kind }: Transform, transforms: Transform[], target: Target): string | null {
  if (kind !== 'odds') return null
  if (!hasClasses(target) || target.classes.length !== 2)
    return `The words of “${column}” can be weighted by odds only if the target has two classes.`
  const hasTerms = transforms.some((other) => other.column === column && isTermKind(other.kind))
  return hasTerms
    ? null
    : `Odds are weights for the words of a text, so “${column}” needs the transform “words” too.`
}

function namedLevelsFault(transform: Transform, table: Table): string | null {
  if (transform.kind !== 'merge' && transform.kind !== 'order') return null
  const column = columnNamed(table, transform.column)
  const namedLevels = transform.kind === 'merge' ? transform.groups.flat() : transform.levels
  if (!hasLevels(column) || namedLevels.some((level) => column.levels.includes(level))) return null
  return `“${column.name}” has none of the levels ${quotedList(namedLevels)}. Its levels are ${quotedList(column.levels, MAX_LISTED_LEVELS)}.`
}

/** Refuses to read a numeric column as categories ("codes") if a formula or another setting needs it as a number. */
export function checkCodes(table: Table, settings: FitSettings): void {
  const { transforms, features, weightBy, split } = settings
  const formulaInputs = new Set(
    among(table.columns, features).flatMap(({ computed }) => computed?.inputs ?? [])
  )
  const isNeededAsNumber = ({ name, computed }: Column): boolean =>
    computed !== undefined ||
    formulaInputs.has(name) ||
    name === weightBy ||
    (split.by === 'time' && split.column === name) ||
    transforms.some(({ column, kind }) => column === name && !makesCategory(kind))

  for (const column of among(table.columns, [...featuresReadAsLevels(settings)])) {
    if (column.type !== 'number' || !isNeededAsNumber(column)) continue
    const readsAsCodes = (transform: Transform): boolean =>
      transform.column === column.name && makesCategory(transform.kind)
    throw badSettings(
      `“${column.name}” cannot be read as codes, because a formula or another setting needs it as a number.`,
      {
        label: 'Read it as a number',
        change: { transforms: transforms.filter((transform) => !readsAsCodes(transform)) }
      }
    )
  }
}
