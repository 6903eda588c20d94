<script setup lang="ts">
// Chooses the values at which the features that are not on an axis are held.
import { computed } from 'vue'
import type { FeatureValue } from '#core/features/preparation'
import { formatCount } from '#core/phrases'
import type { Opening } from '#core/view/opening'
import type { HeldFeature, Slice } from '#core/view/picture'
import FeatureInputs from '../../explain/FeatureInputs.vue'
import { useSelection } from '../../state/selection'

const props = defineProps<{ held: HeldFeature[]; opening: Opening }>()
const slice = defineModel<Slice>('slice', { required: true })
const selection = useSelection()

const moved = computed(() => new Map(slice.value.moved))

const byRelevance = computed(() => {
  const byName = new Map(props.held.map((feature) => [feature.name, feature]))
  return props.opening.features.flatMap((name) => byName.get(name) ?? [])
})

/** A button that makes the slice pass through `rows`. It is disabled while `rows` is null. */
interface Preset {
  label: string
  rows: number[] | null
  hint: string
}

const presets = computed(() => {
  const { borderline } = props.opening
  const { single } = selection
  const buttons: Preset[] = [
    { label: 'Typical', rows: [], hint: 'Medians and commonest levels of the training rows' }
  ]
  if (borderline.length > 0)
    buttons.push({
      label: 'Borderline',
      rows: borderline,
      hint: 'The middle of the rows nearest to the boundary'
    })
  buttons.push({
    label: single === null ? 'Selected row' : `Row ${formatCount(single + 1)}`,
    rows: single === null ? null : [single],
    hint: 'The values of one row. Click a point to select it.'
  })
  return buttons
})

function sliceThrough(rows: number[] | null): void {
  if (rows) slice.value = { through: rows, moved: [] }
}

function move(name: string, value: FeatureValue): void {
  slice.value = { ...slice.value, moved: [...new Map(moved.value).set(name, value)] }
}
</script>

<template>
  <section class="stack gap-8 small" aria-label="Slice">
    <h3>Hold the other features at</h3>
    <div class="row wrap gap-4">
      <button
        v-for="{ label, rows, hint } in presets"
        :key="hint"
        class="button small"
        :title="hint"
        :disabled="!rows"
        :aria-pressed="moved.size === 0 && rows?.join() === slice.through.join()"
        @click="sliceThrough(rows)"
      >
        {{ label }}
      </button>
    </div>
    <FeatureInputs :features="byRelevance" :edits="moved" @edit="move" />
  </section>
</template>
