<script setup lang="ts">
// The controls for the file-wide read options. Column options are set in the preview table and by remedies.
import { computed } from 'vue'
import type { ImportPreview } from '#contract/library'
import { declaresShape, type ReadOptions, readOptionsSchema } from '#core/table/read-options'
import { namedChoices } from '../ui/choice'
import FoldOut from '../ui/FoldOut.vue'
import LabelledField from '../ui/LabelledField.vue'
import NumberBox from '../ui/NumberBox.vue'
import SelectField from '../ui/SelectField.vue'
import DetectedChoice from './DetectedChoice.vue'
import MarkerList from './MarkerList.vue'
import { detectable, separatorChoices, type Switch, switches } from './read-choices'

const props = defineProps<{ options: ReadOptions; preview: ImportPreview | null; isStack?: boolean }>()
const emit = defineEmits<{ change: [change: Partial<ReadOptions>] }>()

/** A writable view of `props.options` for `v-model`. Setting a property emits a `change` event. */
const option = new Proxy({} as ReadOptions, {
  get: (_, key: keyof ReadOptions) => props.options[key],
  set: (_, key, value) => {
    emit('change', { [key]: value })
    return true
  }
})

const detected = computed(() => props.preview?.detected)
const isText = computed(() => detected.value?.separator !== null)
const hasShapeToFind = computed(() => !detected.value || !declaresShape(detected.value.format))

function appliesToFile({ key }: Switch): boolean {
  if (key === 'multiline') return isText.value
  return key === 'mergeLevels' || hasShapeToFind.value
}

/** The default state of a switch for this file. */
function defaultOf({ key, usual }: Switch): boolean {
  // A blank line in a single column is a missing value.
  if (key === 'keepEmptyRows') return props.preview?.columns.length === 1
  // In a sheet, an extra cell to the right of the table does not shift the other cells.
  if (key === 'keepLongRows') return !isText.value
  return usual
}

function isOn(item: Switch): boolean {
  return props.options[item.key] ?? defaultOf(item)
}

/** Switching back to the default removes the option. */
function toggle(item: Switch): void {
  const wanted = !isOn(item)
  emit('change', { [item.key]: wanted === defaultOf(item) ? undefined : wanted })
}

const FOLDED_OPTIONS = ['quote', 'gaps', 'notGaps', 'dash', ...switches.map(({ key }) => key)]

const foldedSummary = computed(() => {
  const changed = Object.keys(props.options).filter((key) => FOLDED_OPTIONS.includes(key)).length
  if (changed > 0) return `${changed} changed`
  return hasShapeToFind.value ? 'missing, totals, quotes' : 'missing values'
})

const checkLines = (lines: number): string | null =>
  Number.isSafeInteger(lines) && lines >= 0 ? null : 'Give a whole number of lines, from 0.'

function chooseOtherSeparator({ target }: Event): void {
  const box = target as HTMLInputElement
  if (box.value !== '' && readOptionsSchema.safeParse({ separator: box.value }).success)
    emit('change', { separator: box.value })
  box.value = ''
}
</script>

<template>
  <SelectField
    v-if="detected && detected.sheets.length > 1 && !isStack"
    :label="isText ? 'File in the archive' : 'Sheet'"
    :model-value="options.sheet ?? detected.sheet"
    :choices="namedChoices(detected.sheets)"
    @update:model-value="option.sheet = $event ?? undefined"
  />
  <DetectedChoice
    v-if="isText || detected?.format === 'libsvm'"
    v-model="option.separator"
    label="Separated by"
    :choices="separatorChoices(options.separator, detected?.separator)"
    :detected="detected?.separator"
  />
  <DetectedChoice
    v-if="isText"
    v-model="option.encoding"
    v-bind="detectable.encoding"
    :detected="detected?.encoding"
  />
  <LabelledField v-if="hasShapeToFind" label="Lines to skip at the top">
    <NumberBox
      class="lines"
      :model-value="options.skipLines ?? null"
      :placeholder="
        detected && options.skipLines === undefined ? `${detected.skipLines} (detected)` : 'Detect'
      "
      :check="checkLines"
      @update:model-value="option.skipLines = $event ?? undefined"
    />
  </LabelledField>
  <DetectedChoice
    v-if="hasShapeToFind"
    v-model="option.header"
    v-bind="detectable.header"
    :detected="detected?.header"
  />
  <DetectedChoice
    v-if="isText"
    v-model="option.decimalMark"
    v-bind="detectable.decimalMark"
    :detected="detected?.decimalMark"
  />
  <DetectedChoice
    v-if="detected?.format !== 'libsvm'"
    v-model="option.dateOrder"
    v-bind="detectable.dateOrder"
    :detected="detected?.dateOrder"
  />
  <FoldOut title="More" :summary="foldedSummary">
    <MarkerList v-model="option.gaps" label="Also read as missing" example="-999; unknown" />
    <MarkerList v-model="option.notGaps" label="Never read as missing" example="NA; -999" />
    <DetectedChoice v-model="option.dash" v-bind="detectable.dash" :detected="null" />
    <label v-for="item in switches.filter(appliesToFile)" :key="item.key" class="check">
      <input type="checkbox" :checked="isOn(item)" @change="toggle(item)" />
      {{ item.label }}
    </label>
    <template v-if="isText">
      <DetectedChoice v-model="option.quote" v-bind="detectable.quote" :detected="detected?.quote" />
      <LabelledField label="Another separator">
        <input class="input" maxlength="1" placeholder="Type its character" @input="chooseOtherSeparator" />
      </LabelledField>
    </template>
  </FoldOut>
</template>

<style scoped>
:deep(.lines) {
  width: auto;
  text-align: left;
}
</style>
