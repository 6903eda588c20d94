<script setup lang="ts">
// Where the features that are not on an axis are held.
import { computed, ref } from 'vue'
import type { FeatureValue } from '#core/prepare/preparation'
import type { Opening } from '#core/view/opening'
import type { HeldFeature, Slice } from '#core/view/picture'
import { formatCount } from '#contract/wording'
import FeatureInput from '../../explain/FeatureInput.vue'
import { useSelection } from '../../state/selection'

const props = defineProps<{ held: HeldFeature[]; opening: Opening }>()
const slice = defineModel<Slice>('slice', { required: true })
const selection = useSelection()

const MOST_LISTED = 30
const search = ref('')
const moved = computed(() => new Map(slice.value.moved))

const matching = computed(() => {
  const [byName, wanted] = [
    new Map(props.held.map((feature) => [feature.name, feature])),
    search.value.trim().toLowerCase()
  ]
  return props.opening.features
    .filter((name) => name.toLowerCase().includes(wanted))
    .flatMap((name) => byName.get(name) ?? [])
})

const anchors = computed(() => {
  const [{ borderline }, { single }] = [props.opening, selection]
  return [
    { label: 'Typical', rows: [], hint: 'Medians and commonest levels of the training rows' },
    ...(borderline.length > 0
      ? [{ label: 'Borderline', rows: borderline, hint: 'The middle of the rows nearest to the boundary' }]
      : []),
    {
      label: single === null ? 'Selected row' : `Row ${formatCount(single + 1)}`,
      rows: single === null ? null : [single],
      hint: 'The values of one row. Click a point to select it.'
    }
  ]
})

function move(name: string, value: FeatureValue): void {
  slice.value = { ...slice.value, moved: [...new Map(moved.value).set(name, value)] }
}
</script>

<template>
  <section class="stack slice small" aria-label="Slice">
    <h3>Hold the other features at</h3>
    <div class="row wrap anchors">
      <button
        v-for="{ label, rows, hint } in anchors"
        :key="hint"
        class="button small"
        :title="hint"
        :disabled="!rows"
        :aria-pressed="moved.size === 0 && rows?.join() === slice.through.join()"
        @click="rows && (slice = { through: rows, moved: [] })"
      >
        {{ label }}
      </button>
    </div>
    <input
      v-if="held.length > 10"
      v-model="search"
      class="input search"
      type="search"
      placeholder="Find a feature"
      aria-label="Find a feature of the slice"
    />
    <div class="stack list">
      <FeatureInput
        v-for="feature in matching.slice(0, MOST_LISTED)"
        :key="feature.name"
        :feature="feature"
        :model-value="moved.has(feature.name) ? (moved.get(feature.name) ?? null) : feature.value"
        :changed="moved.has(feature.name)"
        @update:model-value="move(feature.name, $event)"
      />
      <p v-if="matching.length > MOST_LISTED" class="muted">
        {{ formatCount(matching.length - MOST_LISTED) }} less relevant ones: find them by name.
      </p>
      <p v-else-if="matching.length === 0" class="muted">No other feature has that name.</p>
    </div>
  </section>
</template>

<style scoped>
.slice,
.list {
  gap: 8px;
}
.anchors {
  gap: 4px;
}
.search {
  flex: none;
  height: 26px;
}
.list {
  min-height: 0;
  margin: -3px;
  padding: 3px;
  overflow-y: auto;
}
</style>
