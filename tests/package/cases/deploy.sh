# The commands of docs/deploy.md, on a bare Debian 12.
# shellcheck shell=bash source=tests/package/common.sh
source "$CHECKOUT/tests/package/common.sh"

proxy_rules() { grep --only-matching 'proxy_.*;' "$CHECKOUT/docs/$1.md"; }
diff <(proxy_rules admission) <(proxy_rules deploy)

use_clean_root
as_root cp "$CHECKOUT/docs/deploy.md" root/tests
in_root online bash /tests/in-root/deploy.sh install
in_root offline bash /tests/in-root/deploy.sh serve
