<script setup lang="ts">
// A searchable list of a column's values, any of which can be ticked.
import { computed, ref } from 'vue'
import { formatCount } from '#core/phrases'
import { useQuery } from '../bridge/use-request'
import { provideNames } from './names'
import NameText from './NameText.vue'
import RequestFrame from './RequestFrame.vue'
import SearchBox from './SearchBox.vue'

const props = defineProps<{ versionId: number; column: string }>()
const chosen = defineModel<string[]>({ required: true })

const text = ref('')
const request = useQuery('data.levels', () => ({
  versionId: props.versionId,
  column: props.column,
  text: text.value
}))
const levels = computed(() => request.value?.levels ?? [])
provideNames(() => levels.value.map(({ name }) => name))
const matchCount = computed(() => request.value?.total ?? 0)
</script>

<template>
  <SearchBox v-model="text" label="Find a value" />
  <RequestFrame :request="request">
    <div class="levels scrolls" role="group" :aria-label="`Values of ${column}`">
      <label v-for="{ name, rows } in levels" :key="name" class="check">
        <input v-model="chosen" type="checkbox" :value="name" />
        <NameText class="grow" :name />
        <span class="muted small figures">{{ formatCount(rows) }}</span>
      </label>
      <p v-if="request.value?.total === 0" class="muted">No value matches.</p>
      <p v-else-if="matchCount > levels.length" class="muted small">
        The {{ levels.length }} commonest of {{ formatCount(matchCount) }}. Type to find the others.
      </p>
    </div>
  </RequestFrame>
</template>

<style scoped>
.levels {
  height: 200px;
  padding: 4px 8px;
  border: 1px solid var(--line);
  border-radius: var(--radius);
}
.check {
  height: 24px;
}
</style>
