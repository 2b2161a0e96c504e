# shellcheck shell=bash
# One nginx passes requests on to another, which compresses a large file for each. The fix serves a file that is compressed already.
configure() {
  cat >"$1.conf" <<END
daemon off; master_process off; pid $1.pid; events {}
http {
  access_log off; client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
  server { $2 }
}
END
}

prepare() {
  words 200000 >page.html
  gzip -6 --keep page.html
}

run() {
  local compress='gzip on; gzip_comp_level 6;'
  [[ $1 == slow ]] || compress='gzip_static on;'
  configure back "listen unix:back.sock; root .; gzip_http_version 1.0; $compress"
  configure front "listen 127.0.0.1:$PORT; location / { proxy_pass http://unix:back.sock; proxy_buffers 64 8k; }"
  rm -f back.sock
  # shellcheck disable=SC2016 # the inner shell expands these
  serve bash -c 'for role in back front; do nginx -p . -c $role.conf -e stderr & done; trap "kill $(jobs -p | xargs); wait" TERM; wait'
  await test -S back.sock -a -s front.pid
  timed ab -q -n 400 -c 4 -H 'Accept-Encoding: gzip' "http://127.0.0.1:$PORT/page.html"
  if grep Non-2xx output >&2; then exit 1; fi
}
