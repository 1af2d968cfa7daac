import type { MigrationInterface, QueryRunner } from 'typeorm';

const ASCII = Array.from({ length: 94 }, (_, index) => String.fromCharCode(0x21 + index)).join('');
const WIDE = Array.from(ASCII, (one) => String.fromCharCode(one.charCodeAt(0) + 0xfee0)).join('');
const KELVIN = '\u212A';
/** Those past the end of translate's second list are dropped. */
const SPACES =
  ' \t\n\v\f\r\u00A0\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200A\u2028\u2029\u202F\u3000';

const UP = `
-- A name with ASCII's characters in their usual width and lower case, and no spaces. It is the same in every locale.
create function zhaiyao_private.folded(name text) returns text language sql immutable strict parallel safe
  return lower(translate(name, $from$${WIDE}${KELVIN}${SPACES}$from$, $to$${ASCII}k$to$) collate "C");
`;

/** Lets a query find a name in any letter case and width. */
export class FoldedNames implements MigrationInterface {
  readonly name = 'FoldedNames0000000000011';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(UP);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('drop function zhaiyao_private.folded cascade');
  }
}
