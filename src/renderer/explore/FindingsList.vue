<script setup lang="ts">
import { computed } from 'vue'
import type { Finding } from '#core/explore/findings'
import type { FitSettings } from '#core/settings/settings'
import { describeFinding } from '#presentation/findings'
import { useFit } from '../fit/state/use-fit'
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
  return props.findings.map((finding) => {
    const { code, columns } = finding
    const used = columns?.filter((name) => features.has(name)) ?? []
    const balanced = code === 'rare-classes' && props.settings.classWeights !== 'equal'
    const leftOut = columns && used.length === 0 && !columns.includes(props.settings.target)
    return {
      ...finding,
      message: describeFinding(finding),
      used,
      done: balanced ? 'Classes are weighted' : leftOut ? 'Left out of the fit' : null
    }
  })
})

function leaveOut(names: string[]): void {
  const unwanted = new Set(names)
  fit.change({ features: props.settings.features.filter((name) => !unwanted.has(name)) })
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
    settings: props.settings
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
        v-for="{ code, message, used, rows, spare, done } in entries"
        :key="code"
        class="row"
        :class="{ open: !done && code !== 'no-target' }"
      >
        <p class="grow breaks" :class="{ muted: done }">{{ message }}</p>
        <div class="remedies flex-none row wrap">
          <span v-if="done" class="small good">✓ {{ done }}</span>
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
