<script setup lang="ts">
// For each of the model's columns, a choice among the input's.
import { computed, ref } from 'vue'
import { formatCount } from '#core/phrases'
import type { ColumnMapping, Pairing } from '#core/predict/match-columns'
import { type Choice, namedChoices, withName } from '../ui/choice'
import NameText from '../ui/NameText.vue'
import SearchBox from '../ui/SearchBox.vue'
import SelectBox from '../ui/SelectBox.vue'

const props = defineProps<{ pairings: Pairing[]; columns: string[] }>()
const emit = defineEmits<{ pair: [pairs: ColumnMapping] }>()

const MOST_SHOWN = 30

const search = ref('')
const found = computed(() => withName(props.pairings, search.value))

/** Each may be 20,000 long, so the pairings share them. */
const lists = computed(() => {
  const columns: Choice<string | null | false>[] = namedChoices(props.columns)
  const matched = columns.concat({ value: null, label: '(none: a gap in every row)' })
  return {
    matched,
    missing: [{ value: false as const, label: 'Choose a column…', disabled: true }, ...matched],
    target: columns.concat({ value: null, label: '(none)' })
  }
})
</script>

<template>
  <SearchBox
    v-if="pairings.length > MOST_SHOWN"
    v-model="search"
    label="Find one of the model’s columns"
    placeholder="Find a column"
  />
  <label v-for="pairing in found.slice(0, MOST_SHOWN)" :key="pairing.name" class="pairing gap-8 small">
    <span class="row gap-4"><NameText :name="pairing.name" />{{ pairing.isTarget ? ' (target)' : '' }}</span>
    <SelectBox
      :model-value="pairing.missing ? false : pairing.column"
      :choices="lists[pairing.missing ? 'missing' : pairing.isTarget ? 'target' : 'matched']"
      @update:model-value="
        emit('pair', [{ name: pairing.name, column: typeof $event === 'string' ? $event : null }])
      "
    />
  </label>
  <p v-if="found.length > MOST_SHOWN" class="small muted">
    and {{ formatCount(found.length - MOST_SHOWN) }} more
  </p>
</template>

<style scoped>
.pairing {
  display: grid;
  grid-template-columns: minmax(0, 1fr) minmax(0, 1.1fr);
  align-items: center;
}
</style>
