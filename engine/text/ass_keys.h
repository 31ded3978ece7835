#pragma once

/* libass takes section and field names in any letter case, but silently drops a line that starts with "dialogue:".
 * This gives the key of each line the spelling that it knows, in place. */
void respell_ass_keys(char *script);

/* After that: the number, from 1, of the first "Dialogue:" line that lacks a start or an end; or 0. */
int first_untimed_dialogue(const char *script);
