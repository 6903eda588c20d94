<script setup lang="ts">
import { computed } from 'vue'
import type { Finding } from '#core/explore/findings'
import { replaceTransforms, suits } from '#core/features/transform'
import { findNamed, without } from '#core/named'
import type { FitSettings } from '#core/settings/settings'
import { describeFinding, describeOffer } from '#presentation/findings'
import { describeTransforms } from '#presentation/transforms'
import { useFit } from '../model-state/use-fit'
import { isActing } from '../state/actions'
import { useDataset } from '../state/dataset'
import { useSelection } from '../state/selection'
import { makeSubset } from '../state/subset'

const props = defineProps<{ findings: Finding[]; settings: FitSettings }>()

const dataset = useDataset()
const selection = useSelection()
const fit = useFit()

const origins: Partial<Record<Finding['code'], string>> = {
  duplicates: 'duplicates and their originals',
  'rare-classes': 'of rare classes',
  'extreme-values': 'with extreme values',
  'no-target': 'without a target'
}

/** Each finding with what the settings already do about it. */
const entries = computed(() => {
  const features = new Set(props.settings.features)
  const words = describeTransforms(props.settings.transforms)
  return props.findings.map((finding) => {
    const { code, columns } = finding
    const used = columns?.filter((name) => features.has(name)) ?? []
    const balanced = code === 'rare-classes' && props.settings.classWeights !== 'equal'
    const leftOut = columns && used.length === 0 && !columns.includes(props.settings.target)
    const offered = [...new Set(finding.transforms?.map(({ column }) => column))]
    const inUse = (name: string): boolean =>
      words.has(name) && (features.has(name) || name === props.settings.target)
    const taken = offered.length > 0 && offered.every(inUse)
    const usedAs = new Set(offered.map((name) => words.get(name)))
    return {
      ...finding,
      finding,
      message: describeFinding(finding),
      used,
      offer: finding.transforms && !taken ? describeOffer(finding) : null,
      done: taken
        ? usedAs.size > 1
          ? 'Transformed'
          : `Used: ${[...usedAs].join()}`
        : balanced
          ? 'Classes are weighted'
          : leftOut
            ? 'Left out of the fit'
            : null
    }
  })
})

function leaveOut(names: string[]): void {
  fit.change({ features: without(props.settings.features, names) })
}

function takeUp(finding: Finding): void {
  const { transforms = [] } = finding
  if (!fit.settings) return
  const suited = transforms.filter((transform) => {
    const column = findNamed(fit.columns, transform.column)
    return column && suits(transform, column.type)
  })
  // A long tail is no reason to tick a column that the user has left out.
  const ticked = finding.code === 'long-tail' ? [] : suited.map(({ column }) => column)
  fit.change({
    transforms: replaceTransforms(fit.settings.transforms, suited),
    features: [...fit.settings.features, ...ticked]
  })
}

function showRows(rows: Int32Array, code: Finding['code']): void {
  selection.set(rows, origins[code])
  selection.showInData()
}

function copyWithout(spare: Int32Array, code: Finding['code']): void {
  const { name, rowCount } = dataset.value
  const dropped = new Set(spare)
  const rows = new Int32Array(rowCount).map((_, row) => row).filter((row) => !dropped.has(row))
  void makeSubset(dataset.value, {
    name: `${name.slice(0, 200)} (no ${code.replace('-', ' ')})`,
    rows,
    choices: fit.choices
  })
}
</script>

<template>
  <div class="stack grow">
    <p v-if="entries.length === 0" class="muted">
      No identifiers, constants, mostly empty columns or duplicate rows, and nothing amiss with the target.
    </p>
    <ul v-else>
      <li
        v-for="{ code, message, used, rows, spare, done, offer, finding } in entries"
        :key="code"
        class="row"
        :class="{ open: !done && code !== 'no-target' }"
      >
        <p class="grow breaks" :class="{ muted: done }">{{ message }}</p>
        <div class="remedies flex-none row wrap">
          <span v-if="done" class="small good">✓ {{ done }}</span>
          <button v-if="offer" class="button small" @click="takeUp(finding)">
            {{ offer }}
          </button>
          <button v-if="used.length > 0" class="button small" @click="leaveOut(used)">
            Leave {{ used.length > 1 ? 'them' : 'it' }} out
          </button>
          <button
            v-if="code === 'rare-classes' && !done"
            class="button small"
            @click="fit.change({ classWeights: 'balanced' })"
          >
            Balance the class weights
          </button>
          <button v-if="rows" class="button small" @click="showRows(rows, code)">Show the rows</button>
          <button
            v-if="spare"
            class="button small"
            :disabled="isActing(`subset ${dataset.id}`)"
            @click="copyWithout(spare, code)"
          >
            New dataset without them
          </button>
        </div>
      </li>
    </ul>
  </div>
</template>

<style scoped>
li {
  align-items: baseline;
  gap: 10px;
  padding: 7px 0;
}
li + li {
  border-top: 1px solid var(--sunken);
}
li::before {
  content: '';
  flex: none;
  width: 8px;
  height: 8px;
  border-radius: 50%;
  background: var(--line-strong);
}
li.open::before {
  background: var(--warn);
}
.remedies {
  align-items: baseline;
  justify-content: flex-end;
  gap: 4px 6px;
  max-width: 34%;
}
</style>
